# The package's dependencies. The package itself comes from the checkout, through bin/oncometric.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anndata>=0.12
  - charset-normalizer>=3.3
  - click>=8.2
  - filelock>=3.13
  - h5py>=3.11
  - jinja2>=3.1
  - msgspec>=0.19
  - numpy>=2.0
  - pandas>=2.2
  - pyarrow>=17
  - python-calamine>=0.3
  - rdata>=1.0
  - scikit-learn>=1.6
  - scipy>=1.14
  - threadpoolctl>=3.5
  - xlsxwriter>=3.2
  - xopen>=2.0.2
  - python-xxhash>=3.4
