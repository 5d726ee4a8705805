#pragma once

#include "cpd/database/container.h"
#include "cpd/database/database.h"
#include "cpd/support/input_file.h"

// The readers of tables_file.h and database_file.h, for an input that is open already.
namespace chase {

Container open_container(Input input, bool check_all = true);

Database parse_database(Input input);

}  // namespace chase
