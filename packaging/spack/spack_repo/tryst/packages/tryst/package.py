from pathlib import Path

from spack.package import depends_on, extends, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Tryst(CMakePackage):
    """A discrete-event simulator of MPI on HPC networks."""

    # The checkout that holds this file.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("mpi", default=True, description="Calibrate, validate and record on real MPI")
    variant("otf2", default=True, description="Read and write OTF2 traces")
    variant("python", default=True, description="The Python package")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("boost")
    depends_on("cli11")
    depends_on("elfutils")
    depends_on("fmt")
    depends_on("hwloc@2.2:")
    depends_on("libsvm")
    depends_on("lua@5.4")
    depends_on("nlohmann-json")
    depends_on("pugixml")
    depends_on("tomlplusplus")
    depends_on("yaml-cpp")
    depends_on("zlib-api")
    depends_on("zstd")

    depends_on("mpi", when="+mpi")
    depends_on("otf2", when="+otf2")
    extends("python@3.10:", when="+python")
    depends_on("py-nanobind@2", type="build", when="+python")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("CMAKE_UNITY_BUILD", True),
            self.define("TRYST_TESTS", False),
            self.define_from_variant("TRYST_MPI", "mpi"),
            self.define_from_variant("TRYST_OTF2", "otf2"),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_nanobind", self.spec.satisfies("~python")),
        ]
        if self.spec.satisfies("+mpi"):
            arguments.append(self.define("MPI_HOME", self.spec["mpi"].prefix))
        return arguments
