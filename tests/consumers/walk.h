#ifndef WALK_H
#define WALK_H

// Returns 0 if an agent gets round a pillar to its goal.
int walk(void);

#endif
