#nullable enable
using System;
using UnityEngine;

namespace LibCas
{
    // Copies Unity's colliders, scaled as its physics scales them.
    static class UnityColliders
    {
        public static CasShape ShapeOf(Collider collider)
        {
            Transform at = collider.transform;
            Vector3 signed = at.lossyScale;
            var scale = new Vector3(Math.Abs(signed.x), Math.Abs(signed.y), Math.Abs(signed.z));
            return collider switch
            {
                BoxCollider box =>
                    CasShape.Box(at.TransformPoint(box.center), Vector3.Scale(box.size, scale) / 2, at.rotation),
                SphereCollider ball => CasShape.Sphere(at.TransformPoint(ball.center),
                                                       ball.radius * Math.Max(scale.x, Math.Max(scale.y, scale.z))),
                CapsuleCollider capsule => ShapeOf(capsule, scale),
                _ => throw new NotSupportedException(
                    $"libcas cannot copy the {collider.GetType().Name} of {collider.name}."),
            };
        }

        // Null for a collider that has no triangles.
        public static CasMesh? MeshOf(Collider collider) => collider switch
        {
            MeshCollider { sharedMesh: var mesh } when mesh != null && mesh.isReadable =>
                CasMesh.FromTriangles(CasVec3.AsSpan(mesh.vertices), mesh.triangles),
            MeshCollider => throw new InvalidOperationException(
                $"{collider.name} needs a mesh with Read/Write enabled."),
            TerrainCollider terrain => MeshOf(terrain.terrainData),
            _ => null,
        };

        static CasShape ShapeOf(CapsuleCollider capsule, Vector3 scale)
        {
            int along = capsule.direction;
            float radius = capsule.radius * Math.Max(scale[(along + 1) % 3], scale[(along + 2) % 3]);
            Vector3 half = Vector3.zero;
            half[along] = Math.Max(capsule.height * scale[along] / 2 - radius, 0);
            half = capsule.transform.rotation * half;
            Vector3 center = capsule.transform.TransformPoint(capsule.center);
            return CasShape.Capsule(center - half, center + half, radius);
        }

        static CasMesh MeshOf(TerrainData terrain)
        {
            int side = terrain.heightmapResolution;
            float[,] shares = terrain.GetHeights(0, 0, side, side);
            Vector3 scale = terrain.heightmapScale;
            var heights = new float[side * side];
            for (int i = 0; i < heights.Length; i++)
            {
                heights[i] = shares[i / side, i % side] * scale.y;
            }
            return CasMesh.FromHeights(heights, side, scale.x, scale.z, CasAxes.YUpLeftHanded);
        }
    }
}
