cas_add_sources(cast.c cylinder.c overlap.c shape.c solid.c triangle.c triangle_cast.c upright_span.c)
