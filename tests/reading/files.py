"""Small files for the reader's tests, built in memory."""

import io
import zipfile

import xlsxwriter

import featsel_core as fs


def read(text, **options):
    return fs.read_table(text.encode(), **options)


def cells(table):
    """The frame as lists, with None for a gap."""
    frame = table.frame.astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def said(table, kind):
    return " ".join(notice.message for notice in table.notices if notice.kind == kind)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(**sheets):
    """Each sheet is a list of rows, or a dict of rows by their position."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for position, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(position, 0, row)
    return file.getvalue()


def ods_row(*values, rows=1, columns=1):
    def cell(value):
        start = f'<table:table-cell table:number-columns-repeated="{columns}"'
        if value is None:
            return f"{start}/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"{start} office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    row = "".join(map(cell, values))
    return f'<table:table-row table:number-rows-repeated="{rows}">{row}</table:table-row>'


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})
