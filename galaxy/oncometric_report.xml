<tool id="oncometric_report" name="oncometric report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>shows the results as a page, a workbook and a card for each sample</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@STAGE_INPUTS@ &&
oncometric report @OPTIONS@ --output out/report.html &&
## The page and the cards link to each other and to the workbook. Galaxy serves those from the page's extra files.
mkdir -p out/report_cards '$report.extra_files_path' &&
cp -r out/report.html out/report.xlsx out/report_cards '$report.extra_files_path'
    ]]></command>
    <expand macro="configfiles" datasets="results"/>
    <inputs>
        <param name="results" type="data" format="h5ad" multiple="true" label="Results" help="Any mix of a cohort, models, predictions, severity and evaluations, from the other oncometric tools."/>
        <expand macro="text" argument="--name" label="Cohort name" help="The cohort's name, for the report and the cards."/>
        <param argument="--name-patients" type="boolean" checked="false" label="Name patients on the cards" help="Name the similar training patients on each card."/>
    </inputs>
    <outputs>
        <data name="report" format="html" from_work_dir="out/report.html" label="${tool.name} on ${on_string}: report"/>
        <data name="workbook" format="xlsx" from_work_dir="out/report.xlsx" label="${tool.name} on ${on_string}: workbook"/>
        <collection name="cards" type="list" label="${tool.name} on ${on_string}: sample cards">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.html" directory="out/report_cards" format="html"/>
        </collection>
        <collection name="multiqc" type="list" label="${tool.name} on ${on_string}: MultiQC content">
            <discover_datasets pattern="(?P&lt;designation&gt;.+_mqc\.json)" directory="out/report_multiqc" format="json"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="results" value="model.h5ad,predictions.h5ad,severity.h5ad" ftype="h5ad"/>
            <param name="name" value="Leeds, &lt;2020&gt;"/>
            <param name="name_patients" value="true"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text_matching expression="Crohn('|&amp;#39;|&amp;#x27;)s &amp;gt;5%"/>
                    <has_text text="report_cards/new1.html"/>
                </assert_contents>
                <extra_files type="file" name="report_cards/new1.html">
                    <assert_contents>
                        <has_text text="healthy"/>
                        <has_text text="Leeds, &amp;lt;2020&amp;gt;"/>
                        <has_text_matching expression="\bS\d\d\b"/>
                    </assert_contents>
                </extra_files>
                <extra_files type="file" name="report.xlsx">
                    <assert_contents>
                        <has_archive_member path="xl/workbook.xml"/>
                    </assert_contents>
                </extra_files>
            </output>
            <output name="workbook" ftype="xlsx">
                <assert_contents>
                    <has_archive_member path="xl/workbook.xml"/>
                </assert_contents>
            </output>
            <output_collection name="cards" type="list" count="3"/>
        </test>
        <!-- Without predictions there are no cards. -->
        <test expect_num_outputs="4">
            <param name="results" value="severity.h5ad" ftype="h5ad"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="healthy"/>
                </assert_contents>
            </output>
            <output_collection name="cards" type="list" count="0"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gathers the AnnData outputs of **import**, **train**, **adapt**, **classify**, **severity** and **evaluate**, in any mix.
Results that do not belong together, such as one model's calls beside another model, are refused.

**Outputs**

- *report*: one page, which links to the cards and the workbook. If it shows as source text or without its charts,
  download it, or ask this server's administrator to allow this tool's HTML.
- *workbook*: the tables, for a spreadsheet.
- *sample cards*: a page for each classified sample. By default it names no other patient.
- *MultiQC content*: the headline results as MultiQC's custom content.

@RESEARCH_USE@
    ]]></help>
    <expand macro="citations"/>
</tool>
