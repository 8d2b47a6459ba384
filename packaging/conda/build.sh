#!/usr/bin/env bash
set -euo pipefail

# conda-forge's D3 has only its modules, without the one that holds its version.
d3=$BUILD_PREFIX/lib/node_modules/d3
(cd "$d3" && sed /package.js/d index.js | esbuild --bundle --minify --global-name=d3) >d3.min.js

# shellcheck disable=SC2086 # CMAKE_ARGS is several words.
cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_UNITY_BUILD=ON -DTRYST_TESTS=OFF \
  -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DMPI_HOME="$PREFIX" -DMPIEXEC_EXECUTABLE:STRING=bin/mpiexec \
  -DPython_EXECUTABLE="$PYTHON" -Dnanobind_ROOT="$SP_DIR/nanobind" \
  -DTRYST_D3="$PWD/d3.min.js" -DTRYST_D3_LICENCES="$d3/LICENSE;$d3/node_modules/d3-scale-chromatic/LICENSE"
cmake --build build --parallel "$CPU_COUNT"
cmake --install build
