// This empty file takes the place of the theme's, which is half a megabyte of icons. icons.css draws the few we use.
