#nullable enable
using System;

namespace LibCas
{
    /// <summary>Answers the game's questions about paths through a world, on one thread at a time.</summary>
    public sealed unsafe partial class CasNav : CasObject
    {
        /// <summary>Makes a navigator. There is nothing to bake.</summary>
        public CasNav(CasWorld world, CasNavDef? def = null)
        {
            CasNavDef options = def ?? CasNavDef.Default;
            IntPtr nav;
            CasError error = default;
            Check(Native.cas_nav_create(world.Handle, &options, &nav, &error), &error);
            (Pointer, Callbacks) = (nav, world.Callbacks);
            Use(world);
        }

        private protected override void Destroy() => Native.cas_nav_destroy(Pointer);
    }
}
