include ../example.mk
