<tool id="oncometric_adapt" name="oncometric adapt" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fits a model to another lab or platform</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric adapt @OPTIONS@ @KEY@ --output adapted.h5ad
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map model"/>
    <inputs>
        <param name="model" type="data" format="h5ad" label="Model" help="From oncometric train or export, or a severity model."/>
        <expand macro="expression" label="Local samples"/>
        <param argument="--scale" type="select" label="Scale" help="What the local samples' values are.">
            <expand macro="scales"/>
        </param>
        <expand macro="privacy"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <data name="adapted" format="h5ad" from_work_dir="adapted.h5ad" label="${tool.name} on ${on_string}: adapted model"/>
        <expand macro="key"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="model" value="model.h5ad" ftype="h5ad"/>
            <param name="expression" value="local.rds" ftype="rds"/>
            <param name="samples" value="local_samples.tsv" ftype="tabular"/>
            <param name="pseudonymize" value="true"/>
            <output name="adapted" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="uns/oncometric/model_id"/>
                </assert_contents>
            </output>
            <expand macro="test_key" lines="25"/>
        </test>
        <!-- Too few samples to tell the site from the classes. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="model" value="model.h5ad" ftype="h5ad"/>
            <param name="expression" value="new1.counts" ftype="tabular"/>
            <assert_stderr>
                <has_text text="patients or more, and there are 1"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Each lab and platform shifts every gene by its own amount, so a model from elsewhere withholds most calls. This tool
estimates that shift from your site's own samples, and gives a new model for your site. None, some or all of the samples
may have labels, and they need not have the training cohort's mix of classes.

The job's standard error says what was estimated, and how sure that is. Samples that are too few, or not of the model's
disease, are refused.

**Outputs**

- *adapted model*: for **classify**, with *Site* left at *same*; or for **severity**, if it was a severity model. It is
  frozen, so later patients can be called one at a time. It may hold the local samples' profiles.

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
