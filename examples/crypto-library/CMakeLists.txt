cmake_minimum_required(VERSION 3.13)
project(exchange C)

add_subdirectory(octacurve/driver)
add_executable(exchange main.c device.c)
target_link_libraries(exchange PRIVATE octacurve::sodium octacurve::software)
