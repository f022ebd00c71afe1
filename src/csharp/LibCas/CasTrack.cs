#nullable enable
using System;

namespace LibCas
{
    /// <summary>Lanes, and runners who change between them to get past obstacles and each other.</summary>
    public sealed unsafe partial class CasTrack : CasSavable
    {
        CasRunnerEvent[] events = new CasRunnerEvent[64];

        /// <summary>Makes a track along a centre line, which is copied, or without one a straight track.</summary>
        public CasTrack(CasWorld world, CasTrackDef? def = null, ReadOnlySpan<CasVec3> points = default)
        {
            CasTrackDef options = def ?? CasTrackDef.Default;
            IntPtr track;
            CasError error = default;
            fixed (CasVec3* pointsPointer = points)
            {
                (options.Points, options.PointCount) = ((IntPtr)pointsPointer, points.Length);
                Check(Native.cas_track_create(world.Handle, &options, &track, &error), &error);
            }
            (Pointer, Callbacks) = (track, world.Callbacks);
            Use(world);
        }

        /// <summary>The events of the last step, in a buffer that the next call of this overwrites.</summary>
        public ReadOnlySpan<CasRunnerEvent> GetEvents()
        {
            Span<CasRunnerEvent> all = Spans.Grow(ref events, GetEvents(default));
            GetEvents(all);
            return all;
        }

        /// <summary>
        /// Returns to a snapshot of a track that was made with the same options. Restore its world too.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            CasError error = default;
            fixed (byte* data = snapshot)
            {
                Check(Native.cas_track_restore(Handle, data, (UIntPtr)snapshot.Length, &error), &error);
            }
        }

        private protected override CasStatus SaveNative(byte* buffer, UIntPtr capacity, UIntPtr* size) =>
            Native.cas_track_save(Handle, buffer, capacity, size);

        private protected override void Destroy() => Native.cas_track_destroy(Pointer);
    }
}
