name: oncometric_classify
description: Call new samples, and find the most similar training patients.
keywords: [gene expression, metric learning, classify]
authors: [The oncometric authors]
tools:
  - oncometric:
      description: Cancer diagnosis from gene expression, by learned distances between patients.
      doi: 10.1145/2789212 # The paper that describes its method
      licence: [MIT]
input:
  - - meta:
        type: map
        description: >-
          Has `id`. Its optional `options` map holds options of `oncometric classify`. For remote files of one sample
          each, `folders` lists the name of the folder that holds each.
    - model:
        type: file
        description: A model from ONCOMETRIC_TRAIN.
    - expression:
        type: file
        description: One matrix, one file per sample, or an earlier step's .h5ad.
output:
  predictions:
    - - meta: {type: map, description: As given.}
      - predictions.tsv:
          type: file
          description: The call, status, probability and candidates of each sample.
  neighbours:
    - - meta: {type: map, description: As given.}
      - neighbours.tsv:
          type: file
          description: The most similar training patients.
  explanations:
    - - meta: {type: map, description: As given.}
      - explanations.tsv:
          type: file
          description: The genes behind each call.
  h5ad:
    - - meta: {type: map, description: As given.}
      - predictions.h5ad:
          type: file
          description: All of these, for ONCOMETRIC_REPORT.
  validation:
    - - meta: {type: map, description: As given.}
      - validation.tsv:
          type: file
          description: The calls scored against the labels, if the query has any.
  validation_classes:
    - - meta: {type: map, description: As given.}
      - validation_classes.tsv:
          type: file
          description: Precision and recall per class.
  validation_confusion:
    - - meta: {type: map, description: As given.}
      - validation_confusion.tsv:
          type: file
          description: Samples by label and prediction.
  validation_calibration:
    - - meta: {type: map, description: As given.}
      - validation_calibration.tsv:
          type: file
          description: How often the predictions of each probability were right.
  validation_disagreements:
    - - meta: {type: map, description: As given.}
      - validation_disagreements.tsv:
          type: file
          description: Samples whose label was not predicted.
  validation_unknown_labels:
    - - meta: {type: map, description: As given.}
      - validation_unknown_labels.tsv:
          type: file
          description: What became of the labels that the model does not know.
  model:
    - - meta: {type: map, description: As given.}
      - model_used.h5ad:
          type: file
          description: The model that made the calls, as upgraded or refitted, if the meta's `save_model` is true.
  versions:
    - versions.yml:
        type: file
        description: The version of oncometric.
