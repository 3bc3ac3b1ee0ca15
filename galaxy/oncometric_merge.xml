<tool id="oncometric_merge" name="oncometric merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>joins the parts of an evaluation that ran apart</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric merge @OPTIONS@ --outdir out
    ]]></command>
    <expand macro="configfiles" datasets="results"/>
    <inputs>
        <param name="results" type="data" format="h5ad" multiple="true" label="Evaluations" help="From oncometric evaluate, on one cohort and with the same settings."/>
    </inputs>
    <outputs>
        <expand macro="evaluation_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="results" value="repeat1.h5ad,repeat2.h5ad" ftype="h5ad"/>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_line_matching expression="kitml-pooled\t(1|0\.9\d*)\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="details" type="list" count="6">
                <element name="held_out" ftype="tabular">
                    <assert_contents>
                        <!-- A header, and 36 samples by 3 methods by 2 repeats. -->
                        <has_n_lines n="217"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A long evaluation can be spread over several jobs: run **evaluate** once for each method, or for each value of *Only this
repeat*. This tool joins the parts into the outputs that one job would have given.

When splitting by method, choose the baseline *none* in all jobs but one, since a part may be given only once. To weigh
different cohorts, use **compare**.

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
