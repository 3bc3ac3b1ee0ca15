<tool id="oncometric_train" name="oncometric train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>learns a distance between patients from a labelled cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric train @OPTIONS@ @KEY@ --output model.h5ad --gene-table genes.tsv
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map classes.hierarchy selection.genes"/>
    <inputs>
        <expand macro="expression"/>
        <expand macro="method"/>
        <expand macro="preprocessing"/>
        <expand macro="privacy"/>
        <expand macro="classes"/>
        <section name="selection" title="Gene list and panel">
            <expand macro="gene_list"/>
            <param argument="--panel" type="integer" value="0" min="0" label="Panel size" help="Choose a panel of this many genes, and learn on those alone. 0 chooses none."/>
        </section>
        <expand macro="reading"/>
        <expand macro="tuning"/>
    </inputs>
    <outputs>
        <data name="model" format="h5ad" from_work_dir="model.h5ad" label="${tool.name} on ${on_string}: model"/>
        <data name="genes" format="tabular" from_work_dir="genes.tsv" label="${tool.name} on ${on_string}: ranked genes"/>
        <expand macro="key"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="test_cohort"/>
            <param name="method" value="kitml"/>
            <conditional name="preprocessing">
                <param name="choice" value="set"/>
                <param name="top_genes" value="40"/>
            </conditional>
            <param name="keep" value="site, Doctor's call [#1]"/>
            <param name="pseudonymize" value="true"/>
            <section name="tuning">
                <param name="k" value="3"/>
            </section>
            <output name="model" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="uns/oncometric/model_id"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="41"/>
                    <has_line_matching expression="1\t(UP\d+\t.*\tCrohn's &gt;5%\thealthy|DOWN\d+\t.*\thealthy\tCrohn's &gt;5%)\t.*"/>
                </assert_contents>
            </output>
            <expand macro="test_key" lines="37"/>
            <assert_stderr>
                <has_text text="KITML on 36 samples in 3 classes"/>
                <has_text text="k = 3"/>
            </assert_stderr>
        </test>
        <!-- A class whose name holds a comma, and a panel from a list of genes. -->
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <param name="label" value="Doctor's call [#1]"/>
            <section name="classes">
                <param name="normal" value="well, untreated"/>
            </section>
            <section name="selection">
                <param name="genes" value="genes.txt" ftype="txt"/>
                <param name="panel" value="4"/>
            </section>
            <output name="genes" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="1\tUP\d+\t.*\till\twell, untreated.*"/>
                    <not_has_text text="DOWN"/>
                </assert_contents>
            </output>
        </test>
        <!-- Each line is one class, as typed. -->
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_cohort"/>
            <section name="classes">
                <param name="normal" value="mild &amp; &quot;early&quot;&#10;liver, normal"/>
            </section>
            <assert_stderr>
                <has_text text="--normal names 'liver, normal', which"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns a distance under which patients of one class lie close together, and saves it as a model for **classify**.

**Outputs**

- *model*: the metric, the preprocessing and the training samples' profiles. Share it as you would share the cohort.
- *ranked genes*: each gene's importance to the metric, and the classes in which it is highest and lowest.

The job's standard error gives the accuracy on held-out samples, and names labels that may be wrong. **evaluate**
measures the accuracy more fully.

**Panels**

*Panel size* chooses that many genes, and new samples then need only those. To learn what a panel costs in accuracy, give
its size to **evaluate**. Do not evaluate the top of *ranked genes* on the same cohort: those genes have seen every label,
so the figure flatters.

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
