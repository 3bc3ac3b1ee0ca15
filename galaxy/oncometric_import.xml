<tool id="oncometric_import" name="oncometric import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads expression files and sample sheets into one cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric import @OPTIONS@ @KEY@ --output cohort.h5ad
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map model"/>
    <inputs>
        <expand macro="expression"/>
        <param argument="--model" type="data" format="h5ad" optional="true" label="Model" help="Model that these samples are meant for."/>
        <expand macro="privacy"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <data name="cohort" format="h5ad" from_work_dir="cohort.h5ad" label="${tool.name} on ${on_string}: cohort"/>
        <expand macro="key"/>
    </outputs>
    <tests>
        <!-- Files of one sample each, a gene map, and a column name that the sanitizer would rewrite. -->
        <test expect_num_outputs="1">
            <param name="expression" value="new1.counts,new2.counts" ftype="tabular"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <param name="label" value="Doctor's call [#1]"/>
            <section name="reading">
                <param name="gene_map" value="gene_map.tsv" ftype="tabular"/>
            </section>
            <output name="cohort" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,obs/label"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="2 samples by 60 genes"/>
                <has_text text="Classes: ill (1), well, untreated (1)"/>
            </assert_stderr>
        </test>
        <!-- An R object beside a text matrix, each with a sheet of its own. -->
        <test expect_num_outputs="2">
            <param name="expression" value="counts.tsv,local.rds"/>
            <param name="samples" value="samples.tsv,local_samples.tsv" ftype="tabular"/>
            <param name="pseudonymize" value="true"/>
            <expand macro="test_key" lines="61"/>
            <assert_stderr>
                <has_text text="60 samples by 60 genes"/>
                <has_text text="healthy (20)"/>
            </assert_stderr>
        </test>
        <!-- A user's error fails the job, with the command's own message. -->
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_cohort"/>
            <param name="label" value="diagnosis"/>
            <assert_stderr>
                <has_text text="--label"/>
                <has_text text="diagnosis"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads expression files and sample sheets into one AnnData file, which the other oncometric tools take in their place.
It changes no value, and lists all the problems that it finds in one run.

The other tools read the same files, so this step is optional. Use it to check the files, or to read a large collection
only once. For new samples, give the model too: it settles the orientation, the strand and the kind of gene id.

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
