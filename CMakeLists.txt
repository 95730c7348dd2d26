cmake_minimum_required(VERSION 3.24)
project(ielm_fast LANGUAGES CXX)

set(IELM_CUDA AUTO CACHE STRING "Build the CUDA extension: ON, OFF, or AUTO for when nvcc is found")
option(IELM_WERROR "Treat compiler warnings as errors" OFF)
option(IELM_REHEARSAL "Also build the CUDA back end for the CPU, for the tests" OFF)
option(IELM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${IELM_WERROR})

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

if(NOT DLPACK_INCLUDE_DIR)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "from tvm_ffi.libinfo import find_dlpack_include_path as find; print(find())"
    OUTPUT_VARIABLE DLPACK_INCLUDE_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

function(ielm_module name)
  pybind11_add_module(${name} NO_EXTRAS ${ARGN})
  target_include_directories(${name} PRIVATE cpp)
  target_include_directories(${name} SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  if(NOT MSVC)
    # No fused multiply-adds: every instruction set must give the same bits.
    target_compile_options(${name} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-fopenmp-simd;-ffp-contract=off>")
  endif()
  if(IELM_SANITIZE)
    target_compile_options(${name} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all -O1)
    target_link_options(${name} PRIVATE -fsanitize=address,undefined)
  endif()
  install(TARGETS ${name} DESTINATION ielm_fast)
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/core/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "encoder/kernels.cpp$")
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(FILTER binding_sources EXCLUDE REGEX "cuda_module.cpp$")
ielm_module(_core ${core_sources} ${binding_sources})
# pybind11 takes longer to compile than any one binding, so they are compiled together.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${binding_sources} PROPERTIES UNITY_GROUP bindings)

# The encoder's kernels are built once for each instruction set. Other builds use ONNX Runtime.
function(encoder_kernels name)
  add_library(${name} OBJECT cpp/core/encoder/kernels.cpp)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE cpp)
  target_compile_definitions(${name} PRIVATE IELM_KERNELS=${name})
  target_compile_options(${name} PRIVATE
    $<TARGET_PROPERTY:_core,COMPILE_OPTIONS> -mavx2 -mfma -mbmi -mpopcnt ${ARGN})
  target_link_libraries(_core PRIVATE ${name})
endfunction()

include(CheckCXXCompilerFlag)
if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  check_cxx_compiler_flag(-mavxvnni IELM_X86_KERNELS)
endif()
if(IELM_X86_KERNELS)
  target_compile_definitions(_core PRIVATE IELM_X86_KERNELS)
  encoder_kernels(kAvx2)
  encoder_kernels(kAvxVnni -mavxvnni)
  encoder_kernels(kAvx512Vnni -mavx512vnni -mavx512bw -mavx512dq -mavx512vl)
endif()

if(IELM_REHEARSAL)
  ielm_module(_rehearsal tests/rehearsal/module.cpp)
  target_include_directories(_rehearsal PRIVATE tests/rehearsal)
endif()

if(IELM_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  set(IELM_CUDA ${CMAKE_CUDA_COMPILER})
endif()
if(IELM_CUDA)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    # Turing to Hopper as machine code; later GPUs compile Hopper's PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  # With the static runtime and no libcuda, the module imports where there is no driver.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  ielm_module(_cuda cpp/bindings/cuda_module.cpp cpp/cuda/batch.cu)
  target_compile_options(_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-lineinfo>")
endif()
