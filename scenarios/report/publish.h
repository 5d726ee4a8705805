#pragma once

#include <nlohmann/json_fwd.hpp>

#include "scenarios/options/option.h"
#include "scenarios/report/document.h"
#include "scenarios/report/report.h"

namespace chase::report {

options::Table report_table(ReportOptions& report);

struct Publication {
  Document document;
  std::filesystem::path page;
};

/// make_report(), for a caller that shows the tables as the page does.
Publication publish(ReportOptions options, const Observer& observer);

Report report_of(const Publication& publication);
nlohmann::ordered_json report_json(const Report& report);

}  // namespace chase::report
