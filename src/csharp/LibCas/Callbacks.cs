#nullable enable
using System;
using System.Buffers;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace LibCas
{
    /// <summary>
    /// Answers casts at the game's own geometry. The replies come filled in as misses. If it throws, its requests count
    /// as walls, and the exception comes out of the call that asked, once that has ended.
    /// </summary>
    public delegate void CasCastCallback(ReadOnlySpan<CasCastRequest> requests, Span<CasCastReply> replies);

    /// <summary>
    /// Calls tasks.Run for each index below tasks.Count, on any threads, and returns when none is running any more.
    /// Those that it leaves out are then run on the calling thread.
    /// </summary>
    public delegate void CasParallelCallback(CasTasks tasks);

    /// <summary>Independent pieces of a step. It is valid only until the callback that got it returns.</summary>
    public readonly unsafe struct CasTasks
    {
        readonly IntPtr task, context;
        readonly int[] begun;

        internal CasTasks(IntPtr task, IntPtr context, int count, int[] begun)
        {
            (this.task, this.context, this.begun) = (task, context, begun);
            Count = count;
        }

        /// <summary>The number of pieces.</summary>
        public int Count { get; }

        /// <summary>Runs a piece, unless that has been done.</summary>
        public void Run(int index)
        {
            if (Interlocked.Exchange(ref begun.AsSpan(0, Count)[index], 1) == 0)
            {
                ((delegate* unmanaged[Cdecl]<IntPtr, int, void>)task)(context, index);
            }
        }
    }

    // IL2CPP and Mono's ahead-of-time compiler know this attribute by its name, whatever its namespace.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    // Takes calls from C to a game's delegates. Under IL2CPP only a static method may be called from C, and under no
    // runtime may an exception unwind through it.
    sealed unsafe class Callbacks
    {
        static readonly Cas.cas_cast_fn CastEntry = OnCast;
        static readonly Cas.cas_parallel_fn ParallelEntry = OnParallel;

        readonly CasCastCallback? cast;
        readonly CasParallelCallback? parallel;
        GCHandle self;
        Exception? thrown;

        // Points a world's def and host at the delegates.
        public Callbacks(CasCastCallback? cast, CasParallelCallback? parallel, ref CasWorldDef def, ref CasHost host)
        {
            (this.cast, this.parallel) = (cast, parallel);
            self = GCHandle.Alloc(this);
            def.CastContext = host.ParallelContext = GCHandle.ToIntPtr(self);
            def.Cast = cast == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(CastEntry);
            host.Parallel = parallel == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(ParallelEntry);
        }

        public void Free() => self.Free();

        public void ThrowIfOneThrew()
        {
            if (thrown != null && Interlocked.Exchange(ref thrown, null) is Exception exception)
            {
                ExceptionDispatchInfo.Throw(exception);
            }
        }

        static Callbacks From(IntPtr context) => (Callbacks)GCHandle.FromIntPtr(context).Target!;

        [MonoPInvokeCallback(typeof(Cas.cas_cast_fn))]
        static void OnCast(IntPtr context, IntPtr requests, IntPtr replies, int count)
        {
            Callbacks callbacks = From(context);
            var answers = new Span<CasCastReply>((void*)replies, count);
            try
            {
                callbacks.cast!(new ReadOnlySpan<CasCastRequest>((void*)requests, count), answers);
            }
            catch (Exception exception)
            {
                Interlocked.CompareExchange(ref callbacks.thrown, exception, null);
                answers.Fill(new CasCastReply { Kind = CasHitKind.Surface });
            }
        }

        [MonoPInvokeCallback(typeof(Cas.cas_parallel_fn))]
        static void OnParallel(IntPtr context, IntPtr task, IntPtr taskContext, int count)
        {
            Callbacks callbacks = From(context);
            int[] begun = ArrayPool<int>.Shared.Rent(count);
            Array.Clear(begun, 0, count);
            var tasks = new CasTasks(task, taskContext, count, begun);
            try
            {
                callbacks.parallel!(tasks);
            }
            catch (Exception exception)
            {
                Interlocked.CompareExchange(ref callbacks.thrown, exception, null);
            }
            for (int i = 0; i < count; i++)
            {
                tasks.Run(i);
            }
            ArrayPool<int>.Shared.Return(begun);
        }
    }
}
