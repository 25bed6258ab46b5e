<vs>
  <world gridSize="5,5,1">
    <blockList>
      <block position="0,0,0"/>
      <blocksLine line="3" values="11000"/>
      <blockBox boxOrigin="1,0,0" boxSize="2,1,1"/>
    </blockList>
  </world>
</vs>
