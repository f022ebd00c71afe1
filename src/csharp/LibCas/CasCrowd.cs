#nullable enable
using System;

namespace LibCas
{
    /// <summary>Agents that find their way through a world, and avoid each other.</summary>
    /// <remarks>A def that the game holds never points to a brain, so that it cannot outlive one.</remarks>
    public sealed unsafe partial class CasCrowd : CasSavable
    {
        CasAgentEvent[] events = new CasAgentEvent[64];
        IntPtr[] brainPointers = Array.Empty<IntPtr>();

        /// <summary>Makes an empty crowd.</summary>
        public CasCrowd(CasWorld world, CasCrowdDef? def = null)
        {
            CasCrowdDef options = def ?? CasCrowdDef.Default;
            IntPtr crowd;
            CasError error = default;
            Check(Native.cas_crowd_create(world.Handle, &options, &crowd, &error), &error);
            (Pointer, Callbacks) = (crowd, world.Callbacks);
            Use(world);
        }

        /// <summary>The events of the last step, in a buffer that the next call of this overwrites.</summary>
        public ReadOnlySpan<CasAgentEvent> GetEvents()
        {
            Span<CasAgentEvent> all = Spans.Grow(ref events, GetEvents(default));
            GetEvents(all);
            return all;
        }

        /// <summary>Adds an agent at rest, which holds its place. A null brain means the default one.</summary>
        public CasAgentId AddAgent(CasPose pose, CasAgentDef? def = null, CasBrain? brain = null)
        {
            IntPtr crowd = Handle;
            CasAgentDef options = def ?? CasAgentDef.Default;
            options.Brain = brain == null ? IntPtr.Zero : Use(brain);
            CasAgentId id;
            CasError error = default;
            Check(Native.cas_agent_add(crowd, &options, pose, &id, &error), &error);
            return id;
        }

        /// <summary>Reads an agent's options.</summary>
        public CasAgentDef GetAgentDef(CasAgentId id)
        {
            CasAgentDef def = ReadDef(Handle, id);
            def.Brain = IntPtr.Zero;
            return def;
        }

        /// <summary>Changes an agent's options. It keeps its brain.</summary>
        public void SetAgentDef(CasAgentId id, CasAgentDef def) => WriteDef(id, def, ReadDef(Handle, id).Brain);

        /// <summary>Gives an agent another brain, or with null the default one.</summary>
        public void SetAgentBrain(CasAgentId id, CasBrain? brain) =>
            WriteDef(id, ReadDef(Handle, id), brain == null ? IntPtr.Zero : Use(brain));

        /// <summary>
        /// Sends agents to the slots of a formation round a place. A custom formation takes an offset from the place
        /// for each agent. Unless it is empty, <c>slots</c> receives where each agent is bound.
        /// </summary>
        public void SendGroup(ReadOnlySpan<CasAgentId> ids, CasVec3 destination, CasGroupDef? def = null,
                              ReadOnlySpan<CasVec3> offsets = default, Span<CasVec3> slots = default)
        {
            if (!offsets.IsEmpty)
            {
                Spans.Require(offsets.Length, ids.Length, nameof(offsets));
            }
            if (!slots.IsEmpty)
            {
                Spans.Require(slots.Length, ids.Length, nameof(slots));
            }
            CasGroupDef options = def ?? CasGroupDef.Default;
            CasError error = default;
            fixed (CasAgentId* idsPointer = ids)
            fixed (CasVec3* offsetsPointer = offsets, slotsPointer = slots)
            {
                options.Slots = (IntPtr)offsetsPointer;
                Check(Native.cas_crowd_send_group(Handle, idsPointer, ids.Length, destination, &options, slotsPointer,
                                                  &error), &error);
            }
        }

        /// <summary>
        /// Returns to a snapshot of a crowd with the same options. Restore its world too. Pass the brains in it that
        /// this crowd has never used, other than the default one.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, params CasBrain[] brains)
        {
            IntPtr crowd = Handle;
            foreach (CasBrain brain in brains)
            {
                Use(brain);
            }
            int count = ListUsed<CasBrain>(Spans.Grow(ref brainPointers, ListUsed<CasBrain>(default)));
            CasError error = default;
            fixed (byte* data = snapshot)
            fixed (IntPtr* pointers = brainPointers)
            {
                Check(Native.cas_crowd_restore(crowd, data, (UIntPtr)snapshot.Length, pointers, count, &error), &error);
            }
        }

        private protected override CasStatus SaveNative(byte* buffer, UIntPtr capacity, UIntPtr* size) =>
            Native.cas_crowd_save(Handle, buffer, capacity, size);

        private protected override void Destroy() => Native.cas_crowd_destroy(Pointer);

        private protected override bool Needs(CasObject other)
        {
            if (other is CasWorld)
            {
                return true;
            }
            int count;
            CasException.ThrowIfFailed(Native.cas_crowd_list_agents(Pointer, null, 0, &count));
            var ids = new CasAgentId[count];
            fixed (CasAgentId* idsPointer = ids)
            {
                CasException.ThrowIfFailed(Native.cas_crowd_list_agents(Pointer, idsPointer, count, &count));
            }
            return Array.Exists(ids, id => ReadDef(Pointer, id).Brain == other.Pointer);
        }

        static CasAgentDef ReadDef(IntPtr crowd, CasAgentId id)
        {
            CasAgentDef def;
            CasException.ThrowIfFailed(Native.cas_agent_get_def(crowd, id, &def, (UIntPtr)sizeof(CasAgentDef)));
            return def;
        }

        void WriteDef(CasAgentId id, CasAgentDef def, IntPtr brain)
        {
            def.Brain = brain;
            CasError error = default;
            Check(Native.cas_agent_set_def(Handle, id, &def, &error), &error);
        }
    }
}
