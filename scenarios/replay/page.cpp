#include "scenarios/replay/replay.h"

#include <string_view>

#include "cpd/support/text.h"
#include "page_files.h"
#include "scenarios/drawing/base64.h"
#include "scenarios/drawing/palette.h"
#include "scenarios/replay/trace_file.h"

namespace chase::replay {
namespace {

void fill(std::string& page, std::string_view slot, std::string_view content) {
  page.replace(page.find(slot), slot.size(), content);
}

}  // namespace

// Users' text reaches the page only inside the base64, and the script sets it as text.
std::string replay_page(const Trace& trace) {
  std::string page(kPageHtml);
  fill(page, "{{style}}", drawing::palette_css().append(kPageCss));
  fill(page, "{{script}}",
       concat(kTraceJs, kLatenessJs, kDomJs, kStageJs, kCellsJs, kActionJs, kCameraJs, kPaneJs,
              kTipJs, kChartJs, kCardJs, kLegendJs, kControlsJs, kAddressJs, kKeysJs, kPlayerJs));
  fill(page, "{{trace}}", drawing::base64(trace_bytes(trace)));
  return page;
}

}  // namespace chase::replay
