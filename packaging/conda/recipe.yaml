# rattler-build build --recipe packaging/conda -c conda-forge
package:
  name: tryst
  version: 0.1.0

source:
  path: ../..

build:
  script: build.sh

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - d3 5.*
    - esbuild
    - ninja
    - pkg-config
  host:
    - cli11
    - cmark-gfm
    - elfutils
    - fmt
    - libboost-headers
    - libhwloc
    - libsvm
    # The pkg-config files of hwloc and elfutils name these two.
    - liblzma-devel
    - libxml2-devel
    - lua 5.4.*
    - mpich
    - nanobind 2.*
    - nlohmann_json
    - pugixml
    - python
    - tomlplusplus
    - yaml-cpp
    - zlib
    - zstd
  run:
    - python

tests:
  - python:
      imports:
        - tryst
      pip_check: false
  - script:
      - tryst run ring -m torus -n 4 --html ring.html
      - tryst validate ring -n 2 --budget 1s
      - TRYST_CC=$CC tryst-cc $PREFIX/share/doc/tryst/examples/programs/halo.c -o halo
      - tryst run -m lumi -n 8 -- ./halo 16
    requirements:
      run:
        - ${{ compiler('c') }}

about:
  summary: A simulator of MPI on HPC networks
  license: Apache-2.0
  license_file: LICENSE
