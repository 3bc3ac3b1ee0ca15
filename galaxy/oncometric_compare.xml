<tool id="oncometric_compare" name="oncometric compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>shows what changed between two sets of calls, or tests methods across cohorts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric compare @OPTIONS@ --outdir out &&
## The command takes either kind in any field, but the fields decide which outputs Galaxy expects.
#if $calls.before
    expected=changes.tsv &&
#else
    expected=comparison.tsv &&
#end if
if [ ! -e "out/\$expected" ]; then
    echo 'Give either two sets of calls or evaluations, each in its own field.' >&2;
    exit 2;
fi
    ]]></command>
    <expand macro="configfiles" datasets="results calls.before calls.after"/>
    <inputs>
        <!-- Two fields, since a field of several datasets does not show their order. -->
        <section name="calls" title="Two sets of calls" expanded="true">
            <param name="before" type="data" format="tabular,tsv,h5ad" optional="true" label="Earlier calls" help="Predictions from oncometric classify."/>
            <param name="after" type="data" format="tabular,tsv,h5ad" optional="true" label="Later calls" help="Predictions for the same samples, by the model that may replace the earlier one."/>
        </section>
        <param name="results" type="data" format="h5ad" multiple="true" optional="true" label="Or evaluations" help="From oncometric evaluate, one for each of two or more cohorts."/>
    </inputs>
    <outputs>
        <data name="changes" format="tabular" from_work_dir="out/changes.tsv" label="${tool.name} on ${on_string}: changes">
            <filter>calls['before']</filter>
        </data>
        <data name="paired" format="tabular" from_work_dir="out/paired.tsv" label="${tool.name} on ${on_string}: paired tests">
            <filter>calls['before']</filter>
        </data>
        <data name="comparison" format="tabular" from_work_dir="out/comparison.tsv" label="${tool.name} on ${on_string}: comparison">
            <filter>not calls['before']</filter>
        </data>
        <data name="cohorts" format="tabular" from_work_dir="out/cohorts.tsv" label="${tool.name} on ${on_string}: cohorts">
            <filter>not calls['before']</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="results" value="repeat1.h5ad,other_cohort.h5ad" ftype="h5ad"/>
            <output name="comparison" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="25"/>
                    <has_line_matching expression="accuracy\tkitml-pooled\teuclidean\t2\t.*"/>
                </assert_contents>
            </output>
            <output name="cohorts" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="7"/>
                    <has_line_matching expression="St Mary's\tkitml-pooled\t(1|0\.9\d*)\t.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- Another site's samples, before and after the model was adapted to it. -->
        <test expect_num_outputs="2">
            <section name="calls">
                <param name="before" value="unadapted_calls.h5ad" ftype="h5ad"/>
                <param name="after" value="adapted_calls.h5ad" ftype="h5ad"/>
            </section>
            <output name="changes" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="L\d+\t\tCrohn's &gt;5%\toutside_reference\tcalled\t.*"/>
                </assert_contents>
            </output>
            <output name="paired" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="called_right\t24\t0\t[12]\d\t.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- Calls in the field for evaluations would leave both outputs empty. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="results" value="unadapted_calls.h5ad,adapted_calls.h5ad" ftype="h5ad"/>
            <assert_stderr>
                <has_text text="each in its own field"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**Two sets of calls**

Shows what a new model changes. Run **classify** on the same samples with each model, and give the two predictions.

- *changes*: each sample whose call differs.
- *paired tests*: how many samples the later model gains and loses, with McNemar's exact test. It is empty unless
  **classify** was given the samples' labels.

**Evaluations**

Asks whether one method scores higher than another across cohorts, by Wilcoxon's one-sided signed-rank test. With fewer
than five cohorts, no p-value can fall below 0.05.

- *comparison*: for each measure and ordered pair of methods, the mean lead, the wins, the losses and the p-value.
- *cohorts*: every cohort's metrics, under the name given to **evaluate**.

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
