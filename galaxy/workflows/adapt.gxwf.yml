class: GalaxyWorkflow
label: "oncometric: adapt and classify"
doc: Fit a model from another lab or platform to your own site, call new samples and write the report.
license: MIT
creator:
  - class: Organization
    name: oncometric
tags: [transcriptomics, cancer]

inputs:
  Model:
    type: data
    format: h5ad
    doc: A trained or exported model.
  Local samples:
    type: collection
    collection_type: list
    doc: Your site's samples of the model's disease, as a list of one matrix or of a file for each sample.
  Local labels:
    type: data
    optional: true
    doc: A sheet with the classes of some or all of the local samples.
  Class column:
    type: string
    default: label
    doc: Column of the sheet that holds the classes.
  New samples:
    type: collection
    collection_type: list
    doc: The samples to call, as a list of one matrix or of a file for each sample.

outputs:
  Report:
    outputSource: report/report
  Sample cards:
    outputSource: report/cards
  Workbook:
    outputSource: report/workbook
  Predictions:
    outputSource: classify/predictions
  Adapted model:
    outputSource: adapt/adapted

steps:
  adapt:
    doc: Estimate how this site shifts each gene.
    tool_id: oncometric_adapt
    in:
      model: Model
      expression: Local samples
      samples: Local labels
      label: Class column
  classify:
    doc: Call the new samples.
    tool_id: oncometric_classify
    in:
      model: adapt/adapted
      expression: New samples
  report:
    doc: Gather the results.
    tool_id: oncometric_report
    in:
      results:
        source: [adapt/adapted, classify/result]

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
