//! Nothing under a target is passed over in silence.
