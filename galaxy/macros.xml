<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@TABLES@">tabular,tsv,csv,txt,xlsx,excel.xls</token>

    <!-- The package is not published, so there is no package requirement: a resolver would fetch a stranger's. -->
    <xml name="requirements">
        <edam_topics>
            <edam_topic>topic_0203</edam_topic>
            <edam_topic>topic_2640</edam_topic>
        </edam_topics>
        <requirements>
            <container type="docker">localhost/oncometric:@TOOL_VERSION@</container>
        </requirements>
        <required_files>
            <include path="stage_inputs.py"/>
        </required_files>
        <version_command>oncometric --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1145/2789212</citation>
            <citation type="doi">10.1145/1273496.1273523</citation>
        </citations>
    </xml>

    <!-- Every input reaches the command through options.json. None may stand in a command line: text is not sanitized. -->
    <token name="@STAGE_INPUTS@"><![CDATA[python3 '$__tool_directory__/stage_inputs.py' '$form' '$datasets' > options.json]]></token>
    <token name="@OPTIONS@"><![CDATA[--options options.json --threads "\${GALAXY_SLOTS:-1}" --require-version @TOOL_VERSION@]]></token>
    <!-- Outside the folder of results, so that no collection takes it in. -->
    <token name="@KEY@"><![CDATA[--key pseudonyms.tsv]]></token>
    <xml name="configfiles" tokens="datasets">
        <configfiles>
            <inputs name="form"/>
            <configfile name="datasets"><![CDATA[
#import json
#def describe($dataset)
    ## Outside a collection, the identifier is the dataset's name as the sanitizer rewrote it.
    #set $rewritten = $dataset.element_identifier == $dataset.name
    #return {'name': $dataset.unsanitized.name if $rewritten else $dataset.element_identifier, 'path': str($dataset)}
#end def
#set $found = {}
#for $parameter in '@DATASETS@'.split()
    #set $given = $getVar($parameter, None)
    #if $given
        #set $found[$parameter.split('.')[-1]] = list(map(self.describe, $given)) if isinstance($given, list) else $describe($given)
    #end if
#end for
$json.dumps($found)
            ]]></configfile>
        </configfiles>
    </xml>
    <xml name="text" tokens="argument,label,help" token_value="" token_optional="true" token_area="false">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="@OPTIONAL@" area="@AREA@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <yield/>
        </param>
    </xml>

    <xml name="expression" token_label="Expression">
        <param name="expression" type="data" format="@TABLES@,h5ad,rds,rdata" multiple="true" label="@LABEL@" help="A matrix, a collection with a file for each sample, or an earlier oncometric tool's cohort."/>
        <param argument="--samples" type="data" format="@TABLES@,rds,rdata" multiple="true" optional="true" label="Sample sheets" help="Sample sheet or CLS file, joined to the matrix by id. Several add up."/>
        <expand macro="text" argument="--label" value="label" label="Class column" help="Column of the sheet that holds the classes."/>
    </xml>
    <xml name="reading">
        <section name="reading" title="Reading the files">
            <expand macro="text" argument="--patient" label="Patient column" help="Column that names the patient, or 'none'. Default: one such as 'patient', 'donor' or 'case_id'."/>
            <expand macro="text" argument="--batch" label="Batch column" help="Column that names the batch, or 'none'. Default: 'batch'."/>
            <param argument="--orientation" type="select" label="Orientation" help="Layout of a text matrix. 'auto' follows the ids in the sheet or the model.">
                <option value="auto" selected="true">auto</option>
                <option value="genes-in-rows">genes in rows</option>
                <option value="samples-in-rows">samples in rows</option>
            </param>
            <expand macro="text" argument="--layer" label="Part to read" help="Layer, worksheet, R assay or object, or measure such as TPM, to read."/>
            <expand macro="text" argument="--gene-column" label="Gene column" help="Column that holds the gene ids."/>
            <param argument="--gene-map" type="data" format="@TABLES@" optional="true" label="Gene map" help="Table of the file's ids and new ids, such as tx2gene.tsv."/>
            <param argument="--strand" type="select" label="Strand" help="Count column of STAR and GDC files. 'auto' follows the model, else the counts.">
                <option value="auto" selected="true">auto</option>
                <option value="unstranded">unstranded</option>
                <option value="forward">forward</option>
                <option value="reverse">reverse</option>
            </param>
        </section>
    </xml>

    <xml name="privacy">
        <expand macro="text" argument="--keep" label="Columns to keep" help="Columns of the sheet to show beside similar patients, and to keep under --pseudonymize. Put commas between them."/>
        <param argument="--pseudonymize" type="boolean" checked="false" label="Pseudonymize" help="Replace sample and patient ids with pseudonyms in every output. The key to them is an output of its own."/>
    </xml>
    <xml name="key">
        <data name="key" format="tabular" from_work_dir="pseudonyms.tsv" label="${tool.name} on ${on_string}: key to the pseudonyms (do not share)">
            <filter>pseudonymize</filter>
        </data>
    </xml>

    <xml name="scales">
        <option value="auto" selected="true">auto</option>
        <option value="counts">counts</option>
        <option value="linear">linear</option>
        <option value="log">log</option>
        <option value="ct">Ct</option>
    </xml>
    <xml name="preprocess_options">
        <param argument="--scale" type="select" label="Scale" help="What the values are. 'log' leaves them as they are, and 'ct' is for qPCR.">
            <expand macro="scales"/>
        </param>
        <param argument="--normalize" type="select" label="Normalization" help="After the log: z-scores per gene, or ranks per sample.">
            <option value="none" selected="true">none</option>
            <option value="zscore">z-scores</option>
            <option value="rank">ranks</option>
        </param>
        <param argument="--top-genes" type="integer" value="5000" min="0" label="Genes to keep" help="Keep this many of the most variable genes. 0 keeps all."/>
    </xml>
    <!-- A form always sends its defaults, and those would override what a prepared cohort remembers. -->
    <xml name="preprocessing">
        <conditional name="preprocessing">
            <param name="choice" type="select" label="Preprocessing">
                <option value="remembered" selected="true">As in the prepared cohort, else the defaults</option>
                <option value="set">Set it here</option>
            </param>
            <when value="remembered"/>
            <when value="set">
                <expand macro="preprocess_options"/>
            </when>
        </conditional>
    </xml>

    <xml name="metrics" token_pooled="true" token_euclidean="false">
        <option value="kitml-pooled" selected="@POOLED@">Pooled KITML</option>
        <option value="kitml">KITML</option>
        <option value="mdm">MDM</option>
        <option value="euclidean" selected="@EUCLIDEAN@">Euclidean distance</option>
        <option value="pca">PCA to 90% of variance</option>
        <option value="itml">ITML on 100 genes</option>
        <option value="lmnn">LMNN</option>
        <option value="relief">Relief</option>
        <option value="simba">Simba</option>
    </xml>
    <xml name="rivals" token_logistic="false">
        <option value="svm-linear">Linear SVM</option>
        <option value="svm-rbf">RBF SVM</option>
        <option value="logistic" selected="@LOGISTIC@">Logistic regression</option>
        <option value="tree">Decision tree</option>
        <option value="forest">Random forest</option>
    </xml>
    <xml name="method">
        <param argument="--method" type="select" label="Method" help="The metric to learn.">
            <expand macro="metrics"/>
        </param>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Seed" help="Seed of every random choice."/>
    </xml>
    <xml name="classes">
        <section name="classes" title="Classes and studies">
            <expand macro="text" argument="--normal" area="true" label="Normal classes" help="The classes that are healthy tissue. Put each on a line of its own. A tumour that is mixed with one of them is then called as that tumour."/>
            <param argument="--hierarchy" type="data" format="@TABLES@" optional="true" label="Hierarchy" help="Table of two columns: a class or group, and its parent. A sample whose class is in doubt can then be called as a group."/>
            <expand macro="text" argument="--study" label="Study column" help="Column that names each sample's study, where the cohort joins several."/>
            <param argument="--accept-confounding" type="boolean" checked="false" label="Accept confounding" help="Call even a class that cannot be told from its batch."/>
        </section>
    </xml>
    <xml name="gene_list">
        <param argument="--genes" type="data" format="@TABLES@" optional="true" label="Gene list" help="List of the genes to learn on, one to a line."/>
    </xml>
    <xml name="tuning">
        <section name="tuning" title="Neighbours and calibration">
            <param argument="--vote" type="select" label="Neighbour rule" help="How neighbours decide. 'auto' is local-mean for kitml-pooled, else majority.">
                <option value="auto" selected="true">auto</option>
                <option value="majority">majority</option>
                <option value="distance">distance</option>
                <option value="local-mean">local-mean</option>
            </param>
            <param argument="--k" type="integer" value="0" min="0" label="Number of neighbours" help="Neighbours that decide. 0 leaves the choice to training."/>
            <param argument="--inner-folds" type="integer" value="4" min="2" label="Inner folds" help="Folds for tuning and calibration, within the training samples."/>
            <param argument="--coverage" type="float" value="0.95" min="0.5" max="0.999" label="Coverage" help="How often 'candidates' should hold the true class."/>
            <expand macro="seed"/>
        </section>
    </xml>

    <xml name="evaluation_outputs">
        <data name="metrics" format="tabular" from_work_dir="out/metrics.tsv" label="${tool.name} on ${on_string}: metrics"/>
        <data name="evaluation" format="h5ad" from_work_dir="out/evaluation.h5ad" label="${tool.name} on ${on_string}: evaluation"/>
        <!-- A collection, since the cohort and the options decide which tables there are. -->
        <collection name="details" type="list" label="${tool.name} on ${on_string}: details">
            <discover_datasets pattern="(?P&lt;designation&gt;(?!metrics).+)\.tsv" directory="out" format="tabular"/>
        </collection>
    </xml>

    <xml name="test_cohort">
        <param name="expression" value="counts.tsv" ftype="tabular"/>
        <param name="samples" value="samples.tsv" ftype="tabular"/>
    </xml>

    <xml name="test_key" tokens="lines">
        <output name="key" ftype="tabular">
            <assert_contents>
                <has_n_lines n="@LINES@"/>
                <has_line_matching expression="\S*sample-1\t[SL]\d+\t.*"/>
            </assert_contents>
        </output>
    </xml>

    <token name="@INPUT_HELP@"><![CDATA[
**Expression files**

The format is recognised by content, and the tool's standard error says what was understood. If the form does not offer
a workbook, an AnnData file or an R object, upload it again and name its type.

- A matrix as text, Excel or AnnData, such as those of featureCounts, nf-core/rnaseq, GEO, UCSC Xena and cBioPortal.
- An R object (``rds`` or ``rdata``): a matrix, a data frame, a SummarizedExperiment or an ExpressionSet.
- A collection with a file for each sample, from featureCounts, HTSeq, STAR, GDC, salmon, kallisto, RSEM, StringTie or
  NanoString. The element identifier is the sample's id, without endings such as ``.counts.tsv``. Do not run the tool in
  batch mode.

The sample sheet has a header, a ``sample`` column of ids and a column of classes. A ``patient`` column keeps each
patient's samples together wherever samples are held out::

    sample  label    patient
    S01     healthy  P1
    S02     tumour   P1

Several sheets add up, and the job stops if two of them disagree.
    ]]></token>
    <token name="@PRIVACY_HELP@"><![CDATA[
**Pseudonyms**

*Pseudonymize* replaces the sample and patient ids, and drops the sheet's other columns unless they are in use or kept.
The *key to the pseudonyms* is the only output that holds the real ids. The inputs and the job's messages hold them too,
so share single datasets, not the history. A cohort that already has pseudonyms keeps them, and its key is then empty.
    ]]></token>
    <token name="@RESEARCH_USE@">oncometric is for research use, and is not a medical device.</token>
</macros>
