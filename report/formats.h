// The writer of each format, for the table in report.c.
#pragma once

#include "report/report.h"

void report_markdown(Buf *out, const Review *review, const ReportOptions *options);
void report_text(Buf *out, const Review *review, const ReportOptions *options);
void report_json(Buf *out, const Review *review, const ReportOptions *options);
void report_sarif(Buf *out, const Review *review, const ReportOptions *options);
void report_codequality(Buf *out, const Review *review, const ReportOptions *options);
void report_junit(Buf *out, const Review *review, const ReportOptions *options);
void report_github(Buf *out, const Review *review, const ReportOptions *options);
