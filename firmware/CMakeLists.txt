# Add this folder with add_subdirectory, and link what you need:
#
#   octacurve::octacurve                the driver, X25519, Ed25519 and SHA-512
#   octacurve::software, ::448, ::mote  the software path, and the other curves
#   octacurve::sodium, ::wolfssl, ::psa, ::mcuboot, ::wireguard, ::simulator
#
# Their sources are compiled into your target, so they get its flags, its macros and its stack's
# headers. Link them PRIVATE, to one target of a program.
cmake_minimum_required(VERSION 3.13)

function(octacurve_part name)
    list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(octacurve_${name} INTERFACE)
    add_library(octacurve::${name} ALIAS octacurve_${name})
    target_sources(octacurve_${name} INTERFACE ${sources})
    if(NOT name STREQUAL "octacurve")
        target_link_libraries(octacurve_${name} INTERFACE octacurve::octacurve)
    endif()
endfunction()

octacurve_part(octacurve src/*.c)
target_include_directories(octacurve_octacurve INTERFACE include)
target_compile_features(octacurve_octacurve INTERFACE c_std_99)

octacurve_part(software src/software/*.c)
octacurve_part(448 src/curve448/*.c)
octacurve_part(mote src/mote/*.c)

foreach(name sodium wolfssl psa mcuboot wireguard simulator)
    octacurve_part(${name} adaptors/octacurve_${name}.c adaptors/${name}/*.c)
    if(IS_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/adaptors/${name}")
        target_include_directories(octacurve_${name} INTERFACE adaptors/${name})
    endif()
    target_include_directories(octacurve_${name} INTERFACE adaptors)
endforeach()
