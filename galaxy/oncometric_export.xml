<tool id="oncometric_export" name="oncometric export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>cuts a model down to class summaries, to hand on</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric export @OPTIONS@ --output exported.h5ad
    ]]></command>
    <expand macro="configfiles" datasets="model"/>
    <inputs>
        <param name="model" type="data" format="h5ad" label="Model" help="From oncometric train or adapt. Each class needs 10 patients."/>
    </inputs>
    <outputs>
        <data name="exported" format="h5ad" from_work_dir="exported.h5ad" label="${tool.name} on ${on_string}: exported model"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="model" value="model.h5ad" ftype="h5ad"/>
            <output name="exported" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="uns/oncometric/model_id"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="not anonymous"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A trained model holds every training patient's profile. This tool writes one that holds only summaries of the classes,
with no sample's id or values. **classify** and **adapt** take it like any other, but it cannot show similar patients.

.. class:: warningmark

The exported model is not anonymous. Someone who holds a patient's profile can tell whether it was in training.

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
