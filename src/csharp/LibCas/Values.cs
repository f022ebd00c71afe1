// Constructors and conversions for the small structs. Their fields are generated from the C headers.
#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace LibCas
{
    partial struct CasVec3
    {
        public CasVec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator CasVec3(Vector3 v) => new CasVec3(v.X, v.Y, v.Z);

        public static implicit operator Vector3(CasVec3 v) => new Vector3(v.X, v.Y, v.Z);

        /// <summary>Views an array of vectors as libcas's, without a copy.</summary>
        public static Span<CasVec3> AsSpan(Span<Vector3> vectors) => MemoryMarshal.Cast<Vector3, CasVec3>(vectors);

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    partial struct CasQuat
    {
        public CasQuat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static CasQuat Identity => new CasQuat(0, 0, 0, 1);

        public static implicit operator CasQuat(Quaternion q) => new CasQuat(q.X, q.Y, q.Z, q.W);

        public static implicit operator Quaternion(CasQuat q) => new Quaternion(q.X, q.Y, q.Z, q.W);
    }

    partial struct CasPose
    {
        public CasPose(CasVec3 position, CasVec3 forward) => (Position, Forward) = (position, forward);
    }

    partial struct CasRay
    {
        public CasRay(CasVec3 origin, CasVec3 direction, float maxDistance = float.PositiveInfinity,
                      float radius = 0) =>
            (Origin, Direction, MaxDistance, Radius) = (origin, direction, maxDistance, radius);
    }

    partial struct CasTransform
    {
        public CasTransform(CasVec3 position, CasQuat rotation, CasVec3 scale) =>
            (Position, Rotation, Scale) = (position, rotation, scale);
    }

    partial struct CasFilter
    {
        /// <summary>Sees every collider. Start from this: one from <c>new</c> has no layers, and sees none.</summary>
        public static CasFilter Default => new CasFilter { Mask = uint.MaxValue };
    }

    partial struct CasAgentFilter
    {
        /// <summary>Sees every agent. Start from this: one from <c>new</c> has no groups, and sees none.</summary>
        public static CasAgentFilter Default => new CasAgentFilter { Groups = uint.MaxValue };
    }
}
