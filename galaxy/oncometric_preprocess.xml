<tool id="oncometric_preprocess" name="oncometric preprocess" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>log-transforms, filters and normalizes a cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric preprocess @OPTIONS@ @KEY@ --output prepared.h5ad
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map"/>
    <inputs>
        <expand macro="expression"/>
        <expand macro="preprocess_options"/>
        <expand macro="privacy"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <data name="prepared" format="h5ad" from_work_dir="prepared.h5ad" label="${tool.name} on ${on_string}: prepared cohort"/>
        <expand macro="key"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <param name="normalize" value="zscore"/>
            <param name="top_genes" value="40"/>
            <param name="pseudonymize" value="true"/>
            <output name="prepared" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,raw/X,obs/label"/>
                </assert_contents>
            </output>
            <expand macro="test_key" lines="37"/>
            <assert_stderr>
                <has_text text="then z-scores. Kept 40 of 60 genes"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts the values on a log scale, keeps the most variable genes and, if asked, normalizes them. It uses no labels.

The prepared cohort also holds the imported values and these settings. **train**, **severity** and **evaluate** start
again from those, so a held-out sample never shapes the preprocessing.

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
