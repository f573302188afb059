<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-voxstage">
    <comment>voxstage scene</comment>
    <icon name="voxstage"/>
    <glob pattern="*.svo"/>
  </mime-type>
  <mime-type type="model/x-magicavoxel">
    <comment>MagicaVoxel scene</comment>
    <magic><match type="string" offset="0" value="VOX "/></magic>
    <glob pattern="*.vox"/>
  </mime-type>
</mime-info>
