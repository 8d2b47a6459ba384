cmake_minimum_required(VERSION 3.16)
project(Hypercube LANGUAGES CXX)

find_package(Tryst 0.1 REQUIRED)
add_executable(hypercube hypercube.cpp)
target_link_libraries(hypercube PRIVATE Tryst::tryst)
