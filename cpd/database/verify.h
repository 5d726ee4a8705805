#pragma once

#include "cpd/build/verify.h"  // until the installed headers list that one
