# All that Lockstep needs to build and run, without root. See docs/install.md.
name: lockstep
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - cli11
  - eigen
  - fmt
  - gemmi
  - hdf5
  - libhwy
  - libnetcdf
  - muparser
  - nlohmann_json
  - ocl-icd
  - ocl-icd-system
  - opencl-headers
  - pugixml
  - xxhash
  - yaml-cpp
  - zlib
  # For analyses and pictures.
  - cairo
  - expat
  - ffmpeg
  - fonts-conda-forge
  - libgl-devel
  - libopengl-devel
  - vtk
  - xorg-libx11
  - xorg-libxau
  - xorg-xorgproto
  # For Python.
  - python >=3.10
  - pip
  - h5py
  - numpy
