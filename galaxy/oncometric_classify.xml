<tool id="oncometric_classify" name="oncometric classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>calls new samples and finds the most similar patients</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric classify @OPTIONS@ --outdir out $save_model
    ]]></command>
    <expand macro="configfiles" datasets="expression samples reading.gene_map model"/>
    <inputs>
        <param name="model" type="data" format="h5ad" label="Model" help="From oncometric train, adapt or export."/>
        <expand macro="expression" label="New samples"/>
        <param argument="--site" type="select" label="Site" help="'other' if the samples come from another lab or platform than the model's.">
            <option value="same" selected="true">same</option>
            <option value="other">other</option>
        </param>
        <param argument="--min-probability" type="float" value="0.8" min="0.5" max="1" label="Least probability" help="Least probability for a call."/>
        <param argument="--query-scale" type="select" label="Scale" help="What the new samples' values are.">
            <expand macro="scales"/>
        </param>
        <param argument="--correction" type="select" label="Correction" help="'centre' moves the whole query cohort onto the training cohort, to undo a platform shift. Each result then depends on the other samples.">
            <option value="none" selected="true">none</option>
            <option value="centre">centre</option>
        </param>
        <param argument="--min-gene-coverage" type="float" value="0.8" min="0" max="1" label="Least gene coverage" help="Least share of the metric's weight that a sample must have values for."/>
        <param argument="--neighbours" type="integer" value="5" min="1" label="Similar patients" help="Similar patients to list for each sample."/>
        <param argument="--save-model" type="boolean" truevalue="--save-model used_model.h5ad" falsevalue="" checked="false" label="Save the model" help="Also write the model that made the calls, as upgraded or refitted."/>
        <expand macro="reading"/>
    </inputs>
    <outputs>
        <data name="predictions" format="tabular" from_work_dir="out/predictions.tsv" label="${tool.name} on ${on_string}: predictions"/>
        <data name="similar_patients" format="tabular" from_work_dir="out/neighbours.tsv" label="${tool.name} on ${on_string}: similar patients"/>
        <data name="explanations" format="tabular" from_work_dir="out/explanations.tsv" label="${tool.name} on ${on_string}: explanations"/>
        <data name="result" format="h5ad" from_work_dir="out/predictions.h5ad" label="${tool.name} on ${on_string}: predictions for the report"/>
        <!-- A collection, since the samples' labels decide which tables there are. -->
        <collection name="validation" type="list" label="${tool.name} on ${on_string}: validation">
            <discover_datasets pattern="(?P&lt;designation&gt;validation.*)\.tsv" directory="out" format="tabular"/>
        </collection>
        <data name="used_model" format="h5ad" from_work_dir="used_model.h5ad" label="${tool.name} on ${on_string}: model that made the calls">
            <filter>save_model</filter>
        </data>
    </outputs>
    <tests>
        <!-- A dataset's name becomes the sample's id as it is. -->
        <test expect_num_outputs="5">
            <param name="model" value="model.h5ad" ftype="h5ad"/>
            <param name="expression" value="new1.counts,new3@lab.counts" ftype="tabular"/>
            <param name="neighbours" value="2"/>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="new1\thealthy\t.*"/>
                    <has_line_matching expression="new3@lab\tCrohn's &gt;5%\t.*"/>
                </assert_contents>
            </output>
            <output name="similar_patients" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="5"/>
                    <has_line_matching expression="new3@lab\t1\tS\d+\tCrohn's &gt;5%\t.*"/>
                </assert_contents>
            </output>
            <output name="explanations" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="new1\thealthy\t.*\t(UP|DOWN)\d+\t.*"/>
                </assert_contents>
            </output>
            <output name="result" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="obs/predicted"/>
                </assert_contents>
            </output>
            <output_collection name="validation" type="list" count="0"/>
        </test>
        <!-- Labelled samples of another site. -->
        <test expect_num_outputs="6">
            <param name="model" value="model.h5ad" ftype="h5ad"/>
            <param name="expression" value="local.rds" ftype="rds"/>
            <param name="samples" value="local_samples.tsv" ftype="tabular"/>
            <param name="site" value="other"/>
            <param name="min_probability" value="0.6"/>
            <param name="save_model" value="true"/>
            <output name="predictions" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="L\d+\tCrohn's &gt;5%\tcalled\t.*\tprobability\t\S+\t0\.6\t.*\tother_site.*"/>
                </assert_contents>
            </output>
            <output_collection name="validation" type="list">
                <element name="validation" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="24\t(1|0\.[7-9]\d*)\t.*"/>
                    </assert_contents>
                </element>
                <element name="validation_classes" ftype="tabular">
                    <assert_contents>
                        <has_text text="Crohn's &gt;5%"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="used_model" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="uns/oncometric/model_id"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Calls each new sample from its nearest training patients, under the distance that **train** learned. Give the samples
unprocessed: the model holds the preprocessing.

Samples from another lab or platform are withheld as ``outside_reference``. Set *Site* to *other* to call each on its own,
or first fit the model to that site with **adapt**.

**Outputs**

- *predictions*: the ``call``, which is empty unless there is a diagnosis, and its ``status``. A sample without one has a
  ``reason`` and a ``next_step``. ``predicted`` is only the nearest class, and ``route`` says how it was found.
- *similar patients*: the nearest training samples, with their classes and distances.
- *explanations*: the genes that most favour the class over the runner-up.
- *predictions for the report*: all of these as AnnData, for **report**.
- *validation*: where the samples have labels, the accuracy of the calls, by class too, and the disagreements. Else empty.
- *model that made the calls*: on request. It differs from the input if that was of an older format, or was refitted to the
  genes that these samples have.

**Statuses**

The first that applies wins.

===================== ===============================================================================
``failed_qc``         The sample cannot be judged
``outside_reference`` It is unlike the training cohort: another disease, tissue or site
``mixed``             It is a mixture of two classes, whose shares are in ``components``
``called``            It passed every check, and ``call`` is its class
``called_group``      Its class is in doubt, but ``call`` names its group in the model's hierarchy
``ambiguous``         The evidence does not support a call
===================== ===============================================================================

@INPUT_HELP@

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
