<tool id="oncometric_severity" name="oncometric severity" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores groups between a negative and a positive control</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric severity @OPTIONS@ @KEY@ --outdir out
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map basis.model"/>
    <inputs>
        <expand macro="expression"/>
        <conditional name="basis">
            <param name="choice" type="select" label="Score against">
                <option value="controls" selected="true">Two control groups of this cohort</option>
                <option value="saved">A saved severity model</option>
            </param>
            <when value="controls">
                <expand macro="text" argument="--negative" optional="false" label="Negative controls" help="Label of the negative controls, which score 0.">
                    <validator type="empty_field"/>
                </expand>
                <expand macro="text" argument="--positive" optional="false" label="Positive controls" help="Label of the positive controls, which score 1.">
                    <validator type="empty_field"/>
                </expand>
                <expand macro="method"/>
                <expand macro="preprocessing"/>
                <param argument="--group-distance" type="select" label="Distance to a control group" help="Measure to a control group's mean, or to one member.">
                    <option value="mean" selected="true">mean</option>
                    <option value="nearest">nearest member</option>
                    <option value="farthest">farthest member</option>
                </param>
                <param argument="--control-folds" type="integer" value="4" min="2" label="Control folds" help="Folds in which the controls are held out."/>
                <expand macro="seed"/>
            </when>
            <when value="saved">
                <param argument="--model" type="data" format="h5ad" label="Severity model" help="Score against this saved severity model instead of controls."/>
            </when>
        </conditional>
        <expand macro="privacy"/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <data name="severity_groups" format="tabular" from_work_dir="out/severity_groups.tsv" label="${tool.name} on ${on_string}: groups"/>
        <data name="severity_samples" format="tabular" from_work_dir="out/severity_samples.tsv" label="${tool.name} on ${on_string}: samples"/>
        <data name="severity_tests" format="tabular" from_work_dir="out/severity_tests.tsv" label="${tool.name} on ${on_string}: tests"/>
        <data name="result" format="h5ad" from_work_dir="out/severity.h5ad" label="${tool.name} on ${on_string}: severity for the report"/>
        <data name="severity_model" format="h5ad" from_work_dir="out/severity_model.h5ad" label="${tool.name} on ${on_string}: severity model">
            <filter>basis['choice'] == 'controls'</filter>
        </data>
        <expand macro="key"/>
    </outputs>
    <tests>
        <!-- The middle group was drawn halfway between the controls: its anchored score lies from 0.3 to 0.7. -->
        <test expect_num_outputs="6">
            <expand macro="test_cohort"/>
            <conditional name="basis">
                <param name="choice" value="controls"/>
                <param name="negative" value="healthy"/>
                <param name="positive" value="Crohn's &gt;5%"/>
            </conditional>
            <param name="pseudonymize" value="true"/>
            <output name="severity_groups" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_line_matching expression="mild &amp; &quot;early&quot;\t12\t\S+\t\S+\t0\.[3-6]\d*\t.*"/>
                    <has_line_matching expression="Crohn's &gt;5%\t12\t.*"/>
                </assert_contents>
            </output>
            <output name="severity_samples" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="37"/>
                    <not_has_text text="S36"/>
                </assert_contents>
            </output>
            <output name="severity_tests" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                </assert_contents>
            </output>
            <output name="severity_model" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="uns/oncometric/model_id"/>
                </assert_contents>
            </output>
            <expand macro="test_key" lines="37"/>
        </test>
        <test expect_num_outputs="4">
            <param name="expression" value="new2.counts" ftype="tabular"/>
            <conditional name="basis">
                <param name="choice" value="saved"/>
                <param name="model" value="severity_model.h5ad" ftype="h5ad"/>
            </conditional>
            <output name="severity_samples" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_line_matching expression="new2\t\t\S+\t0\.[3-6]\d*\tcalled\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns a distance that separates two control groups, such as normal tissue and late-stage tumours, and places every
sample and group between them. The controls are scored while held out. Type their labels as the sheet has them.

**Outputs**

- *groups*: the ``anchored`` score is 0 for the negative controls and 1 for the positive ones, and ``low`` and ``high``
  bound its 95% interval. ``score`` is the unanchored score of Xiong et al.
- *samples*: the same scores, and a status. A sample that resembles neither control has no anchored score.
- *tests*: the difference between each pair of groups, with Holm-adjusted p-values.
- *severity for the report*: all of these as AnnData, for **report**.
- *severity model*: the scale, for scoring later samples with this tool. **adapt** fits it to another site.

@INPUT_HELP@

@PRIVACY_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
