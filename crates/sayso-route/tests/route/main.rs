mod machine;
mod sets;
