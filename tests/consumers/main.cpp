// libcas from C++17: an owning pointer, and a lambda for a callback.
#include <cas/cas.h>

#include <cstdlib>
#include <memory>

int main() {
    int allocations = 0;
    cas_host host;
    cas_host_init(&host, sizeof host);
    host.allocator_context = &allocations;
    host.allocate = [](void *context, size_t size) {
        ++*static_cast<int *>(context);
        return std::malloc(size);
    };
    host.release = [](void * /*context*/, void *memory, size_t /*size*/) { std::free(memory); };

    cas_world_def def;
    cas_world_def_init(&def, sizeof def);
    def.host = &host;
    cas_world *created = nullptr;
    cas_world_create(&def, &created, nullptr);
    const std::unique_ptr<cas_world, decltype(&cas_world_destroy)> world(created, cas_world_destroy);
    cas_collider_add(world.get(), nullptr, cas_shape_aabb({-1, -1, 4}, {1, 1, 6}), nullptr);

    const cas_ray ray{{0, 0, 0}, {0, 0, 1}, 10, 0};
    cas_world_hit found{};
    const cas_status status = cas_world_cast(world.get(), &ray, nullptr, &found);
    return status == CAS_OK && found.hit.distance == 4 && allocations > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
