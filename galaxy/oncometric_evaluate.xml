<tool id="oncometric_evaluate" name="oncometric evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>measures accuracy by nested cross-validation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric evaluate @OPTIONS@ @KEY@ --outdir out
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map classes.hierarchy selection.genes"/>
    <inputs>
        <expand macro="expression"/>
        <param argument="--methods" type="select" multiple="true" optional="false" label="Methods" help="Methods to evaluate.">
            <expand macro="metrics"/>
            <expand macro="rivals"/>
        </param>
        <param argument="--baselines" type="select" multiple="true" optional="false" label="Baselines" help="Methods to show beside them, or 'none'.">
            <expand macro="metrics" pooled="false" euclidean="true"/>
            <expand macro="rivals" logistic="true"/>
            <option value="none">none</option>
        </param>
        <expand macro="text" argument="--name" value="cohort" label="Cohort name" help="The cohort's name, for 'compare' and the report."/>
        <expand macro="preprocessing"/>
        <section name="design" title="Cross-validation">
            <param argument="--folds" type="integer" value="10" min="2" label="Folds" help="Outer folds."/>
            <param argument="--repeats" type="integer" value="5" min="1" label="Repeats" help="Times to repeat the cross-validation with new folds."/>
            <expand macro="text" argument="--fold-column" label="Fold column" help="Column of the sheet that holds your own folds."/>
            <param argument="--only-repeat" type="integer" value="0" min="0" label="Only this repeat" help="Run this one repeat, for 'merge' to join. 0 runs all."/>
        </section>
        <expand macro="privacy"/>
        <expand macro="classes"/>
        <section name="selection" title="Gene list and panels">
            <expand macro="gene_list"/>
            <expand macro="text" argument="--panel" label="Panel sizes" help="Sizes of gene panel to evaluate too, such as 20,50,100.">
                <validator type="regex" message="Give whole numbers, with commas between them.">[0-9, ]*$</validator>
            </expand>
        </section>
        <expand macro="reading"/>
        <expand macro="tuning"/>
    </inputs>
    <outputs>
        <expand macro="evaluation_outputs"/>
        <expand macro="key"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="test_cohort"/>
            <param name="methods" value="kitml-pooled,mdm"/>
            <param name="baselines" value="none"/>
            <section name="design">
                <param name="folds" value="3"/>
                <param name="repeats" value="1"/>
            </section>
            <param name="pseudonymize" value="true"/>
            <section name="classes">
                <param name="hierarchy" value="hierarchy.tsv" ftype="tabular"/>
            </section>
            <section name="selection">
                <param name="panel" value="4, 8"/>
            </section>
            <section name="reading">
                <param name="batch" value="site"/>
            </section>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="kitml-pooled\t(1|0\.9\d*)\t.*"/>
                    <has_line_matching expression="mdm\t.*"/>
                </assert_contents>
            </output>
            <output name="evaluation" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="obs/predicted"/>
                </assert_contents>
            </output>
            <expand macro="test_key" lines="37"/>
            <output_collection name="details" type="list" count="8">
                <element name="batches" ftype="tabular">
                    <assert_contents>
                        <has_text text="north"/>
                    </assert_contents>
                </element>
                <element name="classes" ftype="tabular">
                    <assert_contents>
                        <has_text text="Crohn's &gt;5%"/>
                    </assert_contents>
                </element>
                <element name="held_out" ftype="tabular">
                    <assert_contents>
                        <has_text text="sample-36"/>
                        <not_has_text text="S36"/>
                    </assert_contents>
                </element>
                <element name="panels" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="8\t(1|0\.9\d*)\t.*\tkitml-pooled"/>
                    </assert_contents>
                </element>
                <element name="unseen" ftype="tabular">
                    <assert_contents>
                        <has_text text="healthy"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="3">
            <param name="expression" value="counts.tsv,local.rds"/>
            <param name="samples" value="samples.tsv,local_samples.tsv" ftype="tabular"/>
            <param name="baselines" value="none"/>
            <section name="design">
                <param name="folds" value="3"/>
                <param name="repeats" value="1"/>
            </section>
            <section name="classes">
                <param name="study" value="lab"/>
            </section>
            <output_collection name="details" type="list">
                <element name="studies" ftype="tabular">
                    <assert_contents>
                        <has_text text="St Mary's"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Estimates how well each method would call new patients. Preprocessing, tuning and calibration are done again in every
fold, a patient's samples share a fold, and all methods get the same folds.

**Outputs**

- *metrics*: accuracy, macro F1 and AUC, with a row for each method.
- *evaluation*: everything as AnnData, for **report** and **compare**.
- *details*: those of these tables that apply.

==================== ==========================================================================
``classes``          Each class's precision and recall
``confusion``        Which classes are taken for which
``held_out``         Every held-out prediction
``always_wrong``     The samples that are wrong in every repeat
``neighbour_counts`` The accuracy at each number of neighbours
``unseen``           How often a class that was left out of training is called as another
``batches``          The accuracy when each batch is held out in turn
``studies``          With a *Study column*: the accuracy on each study when it is left out
``panels``           With *Panel sizes*: the accuracy of each, its genes chosen in every fold
==================== ==========================================================================

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
