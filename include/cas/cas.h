/**
 * @file
 * All of libcas. Programs include this header and no other.
 *
 * Rules that hold for every function:
 * - A call that can fail returns a ::cas_status, and changes nothing unless that is ::CAS_OK.
 * - Lengths are in whatever unit the game uses, times in seconds and angles in radians. Defaults are in metres.
 * - A list goes into the caller's array, up to its `capacity`, and `count` receives the length of the whole list. The
 *   array may be null when the capacity is zero.
 * - libcas keeps no pointer that it is given, except where a comment says that something must outlive an object.
 * - Any number of threads may make calls that take an object as `const`. A call that takes it without `const` needs
 *   it alone.
 */
#ifndef CAS_CAS_H
#define CAS_CAS_H

#include "area.h"
#include "base.h"
#include "body.h"
#include "brain.h"
#include "character.h"
#include "geometry.h"
#include "group.h"
#include "lane.h"
#include "link.h"
#include "mesh.h"
#include "nav.h"
#include "roam.h"
#include "train.h"
#include "world.h"

#endif
