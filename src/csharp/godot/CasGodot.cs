#if GODOT
using System;
using System.Runtime.InteropServices;

namespace LibCas
{
    /// <summary>Conversions between Godot's types and libcas's.</summary>
    static class CasGodot
    {
        public static CasVec3 ToCas(this Godot.Vector3 v) => new CasVec3((float)v.X, (float)v.Y, (float)v.Z);

        public static CasQuat ToCas(this Godot.Quaternion q) =>
            new CasQuat((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);

        public static Godot.Vector3 ToGodot(this CasVec3 v) => new Godot.Vector3(v.X, v.Y, v.Z);

        public static Godot.Quaternion ToGodot(this CasQuat q) => new Godot.Quaternion(q.X, q.Y, q.Z, q.W);

#if !GODOT_REAL_T_IS_DOUBLE
        /// <summary>Views an array of vectors as libcas's, without a copy.</summary>
        public static Span<CasVec3> AsCas(this Godot.Vector3[] vectors) =>
            MemoryMarshal.Cast<Godot.Vector3, CasVec3>(vectors.AsSpan());
#endif
    }
}
#endif
