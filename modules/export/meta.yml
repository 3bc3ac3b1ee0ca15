name: oncometric_export
description: Write a model of class summaries, to hand on.
keywords: [gene expression, metric learning, export]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: Has `id`.
    - model:
        type: file
        description: A model from ONCOMETRIC_TRAIN or ONCOMETRIC_ADAPT.
output:
  model:
    - - meta: {type: map, description: As given.}
      - exported_model.h5ad:
          type: file
          description: It holds no sample's profile or id, but it is not anonymous.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
