// The viewer, which embed.cmake makes from the files in viewer/. The recording goes between its two halves.
#ifndef CAS_REPLAY_PAGE_H
#define CAS_REPLAY_PAGE_H

// Both end in a zero.
extern const unsigned char replay_page_head[];
extern const unsigned char replay_page_tail[];

#endif
