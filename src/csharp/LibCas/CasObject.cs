#nullable enable
using System;
using System.Collections.Generic;

namespace LibCas
{
    /// <summary>
    /// Owns native memory, which only Dispose frees. Objects may be disposed in any order: the memory of one that
    /// another still needs, as a crowd needs its world, is freed with that other.
    /// </summary>
    public abstract unsafe class CasObject : IDisposable
    {
        // Guards `users` and `used`, since objects on different threads may share a mesh or a brain.
        static readonly object Gate = new object();

        readonly List<CasObject> users = new List<CasObject>();
        readonly List<CasObject> used = new List<CasObject>();

        private protected CasObject()
        {
        }

        /// <summary>The C pointer, for the raw calls of the class Cas.</summary>
        public IntPtr Handle => IsDisposed ? throw new ObjectDisposedException(GetType().Name) : Pointer;

        /// <summary>Whether Dispose has been called.</summary>
        public bool IsDisposed { get; private set; }

        // Valid until the memory is freed, which may be after Dispose.
        internal IntPtr Pointer { get; private protected set; }

        // Of the world that this is, or is in.
        internal Callbacks? Callbacks { get; private protected set; }

        /// <summary>Ends the use of this object. Those that use it must not be in a call on another thread.</summary>
        public void Dispose()
        {
            lock (Gate)
            {
                IsDisposed = true;
                FreeIfUnneeded();
            }
            GC.SuppressFinalize(this);
        }

        private protected abstract void Destroy();

        // Whether C still holds a pointer to an object that was once passed to Use.
        private protected virtual bool Needs(CasObject other) => true;

        // Keeps another object's memory for as long as this needs it, and returns its handle.
        private protected IntPtr Use(CasObject other)
        {
            lock (Gate)
            {
                IntPtr handle = other.Handle;
                if (!used.Contains(other))
                {
                    used.Add(other);
                    other.users.Add(this);
                }
                return handle;
            }
        }

        // Writes the pointers of the objects of a type that were passed to Use, as far as they fit, and counts them.
        private protected int ListUsed<T>(Span<IntPtr> pointers)
        {
            lock (Gate)
            {
                int count = 0;
                foreach (CasObject other in used)
                {
                    if (other is T && count++ < pointers.Length)
                    {
                        pointers[count - 1] = other.Pointer;
                    }
                }
                return count;
            }
        }

        private protected void Check(CasStatus status, CasError* error = null)
        {
            Callbacks?.ThrowIfOneThrew();
            CasException.ThrowIfFailed(status, error);
        }

        void FreeIfUnneeded()
        {
            if (!IsDisposed || Pointer == IntPtr.Zero || users.Exists(user => user.Needs(this)))
            {
                return;
            }
            Destroy();
            Pointer = IntPtr.Zero;
            users.ForEach(user => user.used.Remove(this));
            foreach (CasObject other in used.ToArray())
            {
                other.users.Remove(this);
                other.FreeIfUnneeded();
            }
        }
    }
}
