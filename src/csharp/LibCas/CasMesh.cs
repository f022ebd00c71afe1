#nullable enable
using System;
using System.Numerics;

namespace LibCas
{
    /// <summary>
    /// Triangles that never change, to place in worlds any number of times. The game's arrays are copied.
    /// </summary>
    public sealed unsafe class CasMesh : CasObject
    {
        CasMesh(CasStatus status, IntPtr* mesh, CasError* error)
        {
            Check(status, error);
            Pointer = *mesh;
        }

        /// <summary>Makes a mesh from three indices a triangle. Winding does not matter.</summary>
        public static CasMesh FromTriangles(ReadOnlySpan<CasVec3> vertices, ReadOnlySpan<int> indices) =>
            FromIndices(vertices, indices);

        /// <summary>The same with indices of 16 bits.</summary>
        public static CasMesh FromTriangles(ReadOnlySpan<CasVec3> vertices, ReadOnlySpan<ushort> indices) =>
            FromIndices(vertices, indices);

        /// <summary>Makes a terrain from rows of heights. Columns advance along x, from the origin.</summary>
        public static CasMesh FromHeights(ReadOnlySpan<float> heights, int columns, float columnSpacing,
                                          float rowSpacing, CasAxes axes = CasAxes.YUpRightHanded)
        {
            if (columns <= 0 || heights.Length % columns != 0)
            {
                throw new ArgumentException(
                    $"{heights.Length} heights do not fill rows of {columns}.", nameof(heights));
            }
            CasHeightfieldDef def = CasHeightfieldDef.Default;
            (def.Axes, def.Columns, def.Rows) = (axes, columns, heights.Length / columns);
            (def.ColumnSpacing, def.RowSpacing) = (columnSpacing, rowSpacing);
            IntPtr mesh;
            CasError error = default;
            fixed (float* pointer = heights)
            {
                def.Heights = (IntPtr)pointer;
                return new CasMesh(Native.cas_mesh_create_heightfield(&def, &mesh, &error), &mesh, &error);
            }
        }

        /// <summary>Makes an upright solid from an outline, which may be concave but must not meet itself.</summary>
        public static CasMesh FromPolygon(ReadOnlySpan<Vector2> points, float bottom, float top,
                                          CasAxes axes = CasAxes.YUpRightHanded)
        {
            CasPolygonDef def = CasPolygonDef.Default;
            (def.Axes, def.PointCount, def.Bottom, def.Top) = (axes, points.Length, bottom, top);
            IntPtr mesh;
            CasError error = default;
            fixed (Vector2* pointer = points)
            {
                def.Points = (IntPtr)pointer;
                return new CasMesh(Native.cas_mesh_create_polygon(&def, &mesh, &error), &mesh, &error);
            }
        }

        private protected override void Destroy() => Native.cas_mesh_destroy(Pointer);

        static CasMesh FromIndices<T>(ReadOnlySpan<CasVec3> vertices, ReadOnlySpan<T> indices) where T : unmanaged
        {
            if (indices.Length % 3 != 0)
            {
                throw new ArgumentException(
                    $"{indices.Length} indices are not three for each triangle.", nameof(indices));
            }
            CasMeshDef def = CasMeshDef.Default;
            (def.VertexCount, def.TriangleCount, def.IndexSize) =
                (vertices.Length, indices.Length / 3, (uint)sizeof(T));
            IntPtr mesh;
            CasError error = default;
            fixed (CasVec3* verticesPointer = vertices)
            fixed (T* indicesPointer = indices)
            {
                (def.Vertices, def.Indices) = ((IntPtr)verticesPointer, (IntPtr)indicesPointer);
                return new CasMesh(Native.cas_mesh_create(&def, &mesh, &error), &mesh, &error);
            }
        }
    }
}
