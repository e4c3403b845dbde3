mod gate;
mod machine;
mod properties;
mod rules;
mod sets;
