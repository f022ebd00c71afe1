cas_add_tests(mlp backprop create file fit run)

if(TARGET cas_tool)
    cas_add_tests(mlp sheet)
    target_link_libraries(mlp_sheet PRIVATE cas_tool)
endif()
