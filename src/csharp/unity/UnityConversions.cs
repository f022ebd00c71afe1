#nullable enable
using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace LibCas
{
    partial struct CasVec3
    {
        public static implicit operator CasVec3(Vector3 v) => new CasVec3(v.x, v.y, v.z);

        public static implicit operator Vector3(CasVec3 v) => new Vector3(v.X, v.Y, v.Z);

        /// <summary>Views an array of vectors as libcas's, without a copy.</summary>
        public static Span<CasVec3> AsSpan(Span<Vector3> vectors) => MemoryMarshal.Cast<Vector3, CasVec3>(vectors);
    }

    partial struct CasQuat
    {
        public static implicit operator CasQuat(Quaternion q) => new CasQuat(q.x, q.y, q.z, q.w);

        public static implicit operator Quaternion(CasQuat q) => new Quaternion(q.X, q.Y, q.Z, q.W);
    }
}
