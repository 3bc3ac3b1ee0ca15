class: GalaxyWorkflow
label: "oncometric: train, evaluate and classify"
doc: Learn a distance between patients from a labelled cohort, measure its accuracy, call new samples and write the report.
license: MIT
creator:
  - class: Organization
    name: oncometric
tags: [transcriptomics, cancer]

inputs:
  Cohort:
    type: collection
    collection_type: list
    doc: The labelled samples, as a list of one matrix or of a file for each sample.
  Sample sheet:
    type: data
    doc: A table of the cohort's sample ids and classes.
  Class column:
    type: string
    default: label
    doc: Column of the sheet that holds the classes.
  New samples:
    type: collection
    collection_type: list
    doc: The samples to call, as a list of one matrix or of a file for each sample.
  Method:
    type: string
    default: kitml-pooled
    restrictOnConnections: true
    doc: The metric to learn.
  Normal class:
    type: string
    optional: true
    doc: The class that is healthy tissue, so that a tumour mixed with it is called as that tumour.
  Hierarchy:
    type: data
    optional: true
    doc: A table of classes and their parents, so that a sample whose class is in doubt can be called as a group.
  Labels of the new samples:
    type: data
    optional: true
    doc: A sheet of the new samples' known classes, to validate the calls against.
  Class column of the new samples:
    type: string
    default: label
    doc: Column of that sheet that holds the classes.
  Site:
    type: string
    default: same
    restrictOnConnections: true
    doc: Choose 'other' if the new samples come from another lab or platform than the cohort.

outputs:
  Report:
    outputSource: report/report
  Sample cards:
    outputSource: report/cards
  Workbook:
    outputSource: report/workbook
  Predictions:
    outputSource: classify/predictions
  Similar patients:
    outputSource: classify/similar_patients
  Validation:
    outputSource: classify/validation
  Metrics:
    outputSource: evaluate/metrics
  Model:
    outputSource: train/model
  Ranked genes:
    outputSource: train/genes

steps:
  import:
    doc: Read the cohort once.
    tool_id: oncometric_import
    in:
      expression: Cohort
      samples: Sample sheet
      label: Class column
  preprocess:
    doc: Training and evaluation both follow the settings of this step.
    tool_id: oncometric_preprocess
    in:
      expression: import/cohort
  train:
    doc: Learn the metric from the whole cohort.
    tool_id: oncometric_train
    in:
      expression: preprocess/prepared
      method: Method
      classes|normal: Normal class
      classes|hierarchy: Hierarchy
  evaluate:
    doc: Cross-validate the same method, beside the baselines.
    tool_id: oncometric_evaluate
    in:
      expression: preprocess/prepared
      methods: Method
      classes|normal: Normal class
      classes|hierarchy: Hierarchy
  classify:
    doc: Call the new samples.
    tool_id: oncometric_classify
    in:
      model: train/model
      expression: New samples
      samples: Labels of the new samples
      label: Class column of the new samples
      site: Site
  report:
    doc: Gather the results.
    tool_id: oncometric_report
    in:
      results:
        source: [import/cohort, train/model, classify/result, evaluate/evaluation]

report:
  markdown: |
    # oncometric

    For research use. A sample has a diagnosis only if its `call` is not empty.

    ```galaxy
    history_dataset_display(output="Report")
    ```

    ## Predictions

    ```galaxy
    history_dataset_as_table(output="Predictions")
    ```

    ## Cross-validation

    ```galaxy
    history_dataset_as_table(output="Metrics")
    ```
